"""Gives plain code to the libraries that take bytecode to where there are no probes: compilers and picklers."""

import sys
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any

from . import probes, sites
from .importer import Importer
from .syntax import nested, parse

_FLAGS = probes.name_of(sites.on)


def is_instrumented(code: types.CodeType) -> bool:
    return any(_FLAGS in each.co_names for each in (code, *nested(code)))


class Foreign:
    def __init__(self, importer: Importer, instrumented: Callable[[str], types.CodeType | None]) -> None:
        self._importer = importer
        self._instrumented = instrumented
        self._plain: dict[str, types.CodeType] = {}

    def install(self) -> None:
        execute = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: types.ModuleType) -> None:
            execute(loader, module)
            self._adapt(module.__name__, module)

        exec_module.__code__ = exec_module.__code__.replace(co_filename=execute.__code__.co_filename)
        SourceFileLoader.exec_module = exec_module  # type: ignore[assignment]
        for name, module in list(sys.modules.items()):
            self._adapt(name, module)

    def _adapt(self, name: str, module: Any) -> None:
        # joblib, Ray and Spark have copies of cloudpickle under their own names.
        if name.endswith((".cloudpickle", ".cloudpickle_fast")):
            for pickler in {getattr(module, each, None) for each in ("Pickler", "CloudPickler")}:
                self._plain_in(getattr(pickler, "_dispatch_table", {}))
        elif name == "dill._dill":
            self._plain_in(module.Pickler.dispatch)
        elif name == "numba.core.bytecode":
            identify = module.FunctionIdentity.from_function
            module.FunctionIdentity.from_function = staticmethod(lambda function: identify(self._stripped(function)))
        elif name == "numba.core.dispatcher":
            # Here too, since a function in numba's cache is never compiled.
            start = module.Dispatcher.__init__
            module.Dispatcher.__init__ = lambda dispatcher, py_func, *a, **k: start(
                dispatcher, self._stripped(py_func), *a, **k
            )

    def _plain_in(self, reducers: dict[type, Any]) -> None:
        if reducer := reducers.get(types.CodeType):
            reducers[types.CodeType] = lambda *arguments: reducer(*arguments[:-1], self._twin(arguments[-1]))

    def _stripped(self, function: Any) -> Any:
        if isinstance(function, types.FunctionType):
            function.__code__ = self._twin(function.__code__)
        return function

    def _twin(self, code: types.CodeType) -> types.CodeType:
        origin = next((each for each in self._importer.loaded.values() if each.path == code.co_filename), None)
        whole = origin and is_instrumented(code) and self._instrumented(origin.file)
        if not origin or not whole:
            return code
        if origin.file not in self._plain:
            self._plain[origin.file] = origin.compile(parse(origin.path))

        def namesakes(module: types.CodeType) -> list[types.CodeType]:
            place = code.co_name, code.co_firstlineno
            return [each for each in nested(module) if (each.co_name, each.co_firstlineno) == place]

        twins = dict(zip(namesakes(whole), namesakes(self._plain[origin.file]), strict=False))
        return twins.get(code, code)
