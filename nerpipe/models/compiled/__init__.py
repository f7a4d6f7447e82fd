"""The fast encoder and its heads as ONNX graphs.

On a CPU, these run faster than torch and start sooner.
"""
