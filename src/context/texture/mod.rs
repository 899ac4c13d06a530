//! Texturing (section 3.8): texture objects, their images, texture units and the texture environment.

mod attributes;
mod binding;
mod compressed;
mod copy;
mod environment;
mod format;
mod mipmap;
mod object;
mod parameter;
mod query;
mod sampler;
mod subresource;
mod update;
mod upload;

pub use attributes::SavedTextures;
pub use binding::{TextureObjects, TextureState};
pub use environment::get_value_count as get_environment_value_count;
pub use format::{FormatComponent, InternalFormat, get_component_bits, get_component_type};
pub use object::{TextureData, TextureObject};
pub use parameter::get_value_count as get_parameter_value_count;
pub use subresource::{ImageDescriptor, TextureSubresource, get_max_size};
pub use upload::TexImageArguments;
