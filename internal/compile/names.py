"""Prints the syntax errors, undefined names and failing imports of some files, and runs none."""
import ast
import builtins
import functools
import os
import symtable
import sys
import warnings

IMPLICIT = set(dir(builtins)) | {"__file__", "__path__", "__builtins__", "__annotations__", "__class__", "__module__", "__qualname__", "WindowsError", "reveal_type"}


@functools.lru_cache(maxsize=None)
def load(file):
    """Returns a file's tree, the names that its module has, and those that it uses. The first set is None if it may have any."""
    with open(file, "rb") as stream:
        source = stream.read()
    tree = ast.parse(source, file)
    has, uses, scopes = set(), set(), [symtable.symtable(source, file, "exec")]
    for scope in scopes:
        scopes.extend(scope.get_children())
        for symbol in scope.get_symbols():
            is_bound = symbol.is_assigned() or symbol.is_imported() or symbol.is_namespace()
            if scope is scopes[0] or symbol.is_global():
                (has if is_bound else uses).add(symbol.get_name())
    # Annotations that are not evaluated are in no scope.
    known = {name for scope in scopes for name in scope.get_identifiers()}
    uses |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and not node.id.startswith("__")} - known
    has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    return tree, None if has_star or uses & {"globals", "exec"} else has, uses


def module_of(file, node):
    """Returns, without its extension, the path of the module that an import names, if that is in the file's own top package."""
    directory = os.path.dirname(file)
    parts = node.module.split(".") if node.module else []
    if node.level:
        return os.path.normpath(os.path.join(directory, *[os.pardir] * (node.level - 1), *parts))
    while os.path.exists(os.path.join(directory, "__init__.py")):
        directory = os.path.dirname(directory)
    top = os.path.join(directory, parts[0])
    if os.path.exists(os.path.join(top, "__init__.py")) or len(parts) == 1 and os.path.exists(top + ".py"):
        return os.path.join(directory, *parts)
    return None


def exists(module):
    directory, name = os.path.split(module)
    return os.path.isdir(directory) and any(entry.split(".")[0] == name for entry in os.listdir(directory))


def import_errors(file, node):
    module = module_of(file, node)
    if module and not exists(module):
        yield "no module named %r" % node.module
    for source in (module + ".py", os.path.join(module, "__init__.py")) if module else ():
        try:
            has = load(source)[1]
        except (OSError, SyntaxError, ValueError):
            continue
        for alias in node.names:
            if has is not None and not has & {alias.name, "__getattr__"} and alias.name not in IMPLICIT | {"*"} and not exists(os.path.join(module, alias.name)):
                yield "cannot import name %r from %r" % (alias.name, node.module or ".")


def errors(file):
    try:
        tree, has, uses = load(file)
        compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        yield getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
        return
    undefined = set() if has is None else uses - has - IMPLICIT
    guarded = {inner for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers for inner in node.body}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in undefined:
            yield node.lineno, "undefined name %r" % node.id
        elif isinstance(node, ast.ImportFrom) and node not in guarded:
            for message in import_errors(file, node):
                yield node.lineno, message


warnings.simplefilter("ignore")
found = ["%s:%d: error: %s" % (file, line, message) for file in sys.argv[1:] for line, message in errors(file)]
print(*found, sep="\n")
sys.exit(bool(found))
