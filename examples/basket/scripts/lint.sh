#!/usr/bin/env bash
cd "$(dirname "$0")/.." || exit

mypy "$@"
ruff check "$@"
