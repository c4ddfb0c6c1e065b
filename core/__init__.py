import os

# onnxruntime, which runs the speech and sentence models, would otherwise report its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
