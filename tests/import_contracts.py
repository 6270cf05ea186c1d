"""A contract for import-linter, which pyproject.toml names."""

from importlinter import Contract, ContractCheck, output


def folder(module):
    return module.rpartition(".")[0]


class PrivateModules(Contract):
    """A module whose name starts with `_` is imported only from its own folder, and those inside it."""

    def check(self, graph, verbose):
        broken = [
            f"{importer} -> {module}"
            for module in sorted(graph.modules)
            if module.rpartition(".")[2].startswith("_")
            for importer in sorted(graph.find_modules_that_directly_import(module))
            if not f"{importer}.".startswith(f"{folder(module)}.")
        ]
        return ContractCheck(kept=not broken, metadata={"broken": broken})

    def render_broken_contract(self, check):
        for line in check.metadata["broken"]:
            output.print_error(line)
