file: [template.yaml, docs/access.yaml]
framework: [cloudformation]
skip-download: true
compact: true
quiet: true
skip-check:
  # Customer-managed keys. Everything is encrypted at rest under keys that AWS manages. A key of one's own costs money
  # while idle, and losing it loses the data.
  - CKV_AWS_119  # Tables.
  - CKV_AWS_158  # Logs.
  - CKV_AWS_173  # Environment variables, which hold no secret.
  # Reserved concurrency cannot be set in a new account, whose whole quota is 10. The API is throttled, the Map is
  # bounded, and the workflow retries a throttled step.
  - CKV_AWS_115
  # A function's dead-letter queue takes only asynchronous events. Intake and recovery get those, and have one. The
  # others are called by the workflow or the API, which see each failure.
  - CKV_AWS_116
  # No function needs a private network, and one would need a NAT gateway or seven endpoints, paid for while idle.
  - CKV_AWS_117
