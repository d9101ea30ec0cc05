from questengine.cli.declare import WORLD, command
from questengine.cli.invocation import Invocation


@command(WORLD, example="functions")
def functions(cli: Invocation) -> None:
    """List the functions that scripts can call."""
    from questengine import Registry

    signatures = [function.signature for function in Registry.standard()]
    cli.show(signatures, signatures)
