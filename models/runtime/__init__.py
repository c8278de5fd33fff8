"""What runs the ONNX files: sessions, the token table and batching."""
