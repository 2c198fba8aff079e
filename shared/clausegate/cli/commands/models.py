"""`clausegate models`: put the embedded models on this computer, or in a deployed stack's bucket."""

from typing import Annotated

import typer

from clausegate.adapters.onnx.cache import MANIFEST
from clausegate.adapters.onnx.install import install_models
from clausegate.app.storage.keys import MODELS_PREFIX
from clausegate.cli.output.terminal import out, progress_bar

app = typer.Typer(help="Download the embedded models, and upload them to a stack.")


@app.command()
def download() -> None:
    """Fetch the models now, so that later commands need no network. Damaged files are fetched again."""
    for folder in install_models(check=True):
        out.print(str(folder), soft_wrap=True)


@app.command()
def upload(stack: Annotated[str, typer.Option(metavar="NAME", help="The deployed stack.")]) -> None:
    """Copy the models to the stack's derived bucket, from which its functions fetch them."""
    from clausegate.adapters.aws import Aws
    from clausegate.adapters.s3 import Bucket
    from clausegate.cli.api.deployed import explained, stack_output

    with explained():
        aws = Aws()
        bucket = Bucket(aws, stack_output(aws, stack, "DerivedBucket"))
        for folder in install_models(check=True):
            prefix = f"{MODELS_PREFIX}{folder.name}/"
            files = sorted(folder.iterdir(), key=lambda file: file.name == MANIFEST)  # It vouches for the rest.
            with progress_bar(folder.name, len(files)) as advance:
                for file in files:
                    bucket.upload(prefix + file.name, file)
                    advance()
            out.print(f"s3://{bucket.name}/{prefix}", soft_wrap=True)
