#!/bin/sh
# Sourced by install and uninstall. Sets `prefix`, where the files will be used, and `root`, where they are put.

# Not every shell expands the tilde in PREFIX=~/directory.
case ${PREFIX?} in
\~ | \~/*) prefix=$HOME${PREFIX#\~} ;;
*) prefix=$PREFIX ;;
esac
prefix=$(realpath --canonicalize-missing --no-symlinks -- "${prefix:-/}")
root=${DESTDIR:-}$prefix
export root
