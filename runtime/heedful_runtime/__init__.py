"""Serves model bundles with ONNX Runtime and numpy. Users import `heedful` instead."""
