"""Running a network: the bot file, ONNX Runtime, int8, and the choice of back end."""
