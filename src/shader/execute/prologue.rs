//! The part of a shader that depends only on uniforms.

use crate::shader::ir::Operation;
use std::ops::Range;

enum PrologueStep {
    Load { destination: u32, words: Range<u32> },
    Compute { destination: u32, operation: Operation, operands: [u32; 3] },
    Gather { destination: u32, index: u32, offset: u32, table: Range<u32> },
}

/// Each method that adds a step returns the index of the first scalar that it sets.
#[derive(Default)]
pub struct Prologue {
    /// The constants, with zeros where the steps write.
    initial_scalars: Vec<u32>,
    steps: Vec<PrologueStep>,
}

impl Prologue {
    pub fn add_constants(&mut self, constants: &[u32]) -> u32 {
        self.initial_scalars.extend(constants);
        (self.initial_scalars.len() - constants.len()) as u32
    }

    pub fn add_load(&mut self, words: Range<u32>) -> u32 {
        let first = self.initial_scalars.len() as u32;
        self.initial_scalars.resize(first as usize + words.len(), 0);
        self.steps.push(PrologueStep::Load { destination: first, words });
        first
    }

    pub fn add_operation(&mut self, operation: Operation, operands: [u32; 3]) -> u32 {
        let destination = self.add_constants(&[0]);
        self.steps.push(PrologueStep::Compute { destination, operation, operands });
        destination
    }

    pub fn add_gather(&mut self, index: u32, offset: u32, table: Range<u32>) -> u32 {
        let destination = self.add_constants(&[0]);
        self.steps.push(PrologueStep::Gather { destination, index, offset, table });
        destination
    }

    pub fn run(&self, storage: &[u32]) -> Vec<u32> {
        let mut scalars = self.initial_scalars.clone();
        for step in &self.steps {
            match *step {
                PrologueStep::Load { destination, ref words } => {
                    match storage[words.start as usize..words.end as usize] {
                        [word] => scalars[destination as usize] = word,
                        ref words => scalars[destination as usize..][..words.len()].copy_from_slice(words),
                    }
                }
                PrologueStep::Compute { destination, operation, operands } => {
                    scalars[destination as usize] = operation.evaluate(operands.map(|index| scalars[index as usize]));
                }
                PrologueStep::Gather { destination, index, offset, ref table } => {
                    let index = (f32::from_bits(scalars[index as usize]) + offset as f32) as usize;
                    scalars[destination as usize] = scalars[table.start as usize + index.min(table.len() - 1)];
                }
            }
        }
        scalars
    }
}
