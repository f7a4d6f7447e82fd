"""The fast encoder with its heads as ONNX graphs: quicker on a CPU than torch, and quicker to start."""
