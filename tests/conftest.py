"""No test may reach a real account, an LLM or the user's own state."""

import gc
import os
from functools import cache

import botocore.session

for name in [name for name in os.environ if name.startswith(("AWS_", "OPENAI_", "CLAUSEGATE_"))]:
    if name not in ("AWS_CA_BUNDLE", "CLAUSEGATE_MODELS_DIR"):
        del os.environ[name]

os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    POWERTOOLS_TRACE_DISABLED="true",
    SAM_CLI_TELEMETRY="0",
)

# Hundreds of tests each start a session, which would parse AWS's service models again.
botocore.session.create_loader = cache(botocore.session.create_loader)
gc.set_threshold(100_000, 20, 100)  # Each full collection walks all of moto, and by default they are frequent.
