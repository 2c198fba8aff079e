"""The edges: DynamoDB, S3, SSM, OpenAI, ONNX and the bundled files."""
