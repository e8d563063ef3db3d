"""Training, evaluation and ONNX export. Needs the `export` extra."""
