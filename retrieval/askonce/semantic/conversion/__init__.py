"""Turns a checkpoint into an int8 ONNX graph and a table of word pieces, without PyTorch."""
