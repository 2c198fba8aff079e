"""The local stack: `template.yaml`, deployed into an AWS engine that a command starts and stops."""
