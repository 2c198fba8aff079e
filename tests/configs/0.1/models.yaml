embedder: {repository: Xenova/all-MiniLM-L6-v2, revision: 751bff37182d3f1213fa05d7196b954e230abad9, weights: onnx/model_quantized.onnx,
  max_tokens: 256}
cross_encoder: {repository: cross-encoder/ms-marco-MiniLM-L6-v2, revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a,
  weights: model.safetensors, max_tokens: 512}
entailment: {repository: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli, revision: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb,
  weights: model.safetensors, max_tokens: 512}
span: {repository: deepset/tinyroberta-squad2, revision: 12b287c9df677e28b07f0a023850dba68c997dbf, weights: model.safetensors,
  max_tokens: 384}
