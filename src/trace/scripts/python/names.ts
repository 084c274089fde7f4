import { once } from "../../../collections.ts";

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const standardModules = once(() =>
  words(`__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar codecs collections
    concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal difflib doctest email enum errno filecmp
    fileinput fnmatch fractions functools gc getopt getpass glob graphlib gzip hashlib heapq hmac html http importlib inspect io
    ipaddress itertools json keyword locale logging lzma math mimetypes multiprocessing operator optparse os pathlib pickle
    pkgutil platform plistlib posixpath pprint pty queue random re resource runpy secrets select shlex shutil signal site smtplib
    socket sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit
    tokenize tomllib traceback types typing unicodedata unittest urllib uuid venv warnings webbrowser xml zipfile zlib zoneinfo
    bdb cmd compileall contextvars dis faulthandler fcntl ftplib grp imp linecache mmap ntpath numbers pwd py_compile readline shelve
    socketserver tracemalloc weakref winreg xmlrpc zipimport`),
);

/** Built-in names, and packages that compute, format or fetch and are no check in themselves. */
const harmlessNames = once(() =>
  words(`abs bytes bytearray callable chr classmethod dir divmod filter float format frozenset getattr globals hasattr hash hex id
    input int issubclass iter locals min next object ord pow property repr round setattr slice staticmethod str super type vars
    bin oct ascii complex memoryview delattr aiter anext __builtins__ __spec__ zip list dict set tuple bool map range NotImplemented KeyboardInterrupt StopIteration __doc__ __package__
    yaml ruamel toml tomli tomli_w tomlkit packaging semver rich colorama termcolor tabulate tqdm jinja2 dotenv click git
    dateutil pytz bs4 lxml markdown numpy pandas matplotlib PIL pydantic attr attrs typing_extensions loguru psutil
    setuptools pkg_resources certifi nox invoke pytest jsonschema typer fire pydantic_settings tenacity backoff humanize more_itertools
    requests_cache platformdirs filelock pathspec frontmatter mistune markdown_it mako defusedxml xmltodict orjson ujson
    simplejson jwt cryptography nacl structlog coloredlogs prettytable pygments docopt scipy seaborn plotly polars
    pygit2 dulwich semantic_version setuptools_scm distutils distro wheel pip junitparser feedparser slugify tzdata`),
);

export const isStandard = (name: string): boolean => standardModules().has(name);

export const isHarmless = (name: string): boolean =>
  isStandard(name) || harmlessNames().has(name) || /(Error|Exception|Warning)$/.test(name);
