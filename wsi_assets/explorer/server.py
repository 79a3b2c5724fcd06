"""The application, and its server."""

from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from wsi_assets.errors import NotReadyError, QueryError, SettingsError, WsiError
from wsi_assets.explorer.api import router
from wsi_assets.explorer.guard import Guard
from wsi_assets.explorer.results import Results
from wsi_assets.home import Home

_STATUS = {QueryError: 400, SettingsError: 404, NotReadyError: 409}


def create_app(home: Home) -> FastAPI:
    app = FastAPI(
        title="wsi-assets",
        version=version("wsi-assets"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # These two pages load their scripts from the internet.
        redoc_url=None,
        exception_handlers={WsiError: _explain, RequestValidationError: _explain_parameter},
    )
    app.state.results = Results(home)
    app.add_middleware(Guard)
    app.include_router(router)
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


async def _explain(_: Request, error: WsiError) -> JSONResponse:
    return JSONResponse({"error": str(error)}, _STATUS.get(type(error), 500))


async def _explain_parameter(_: Request, error: RequestValidationError) -> JSONResponse:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return JSONResponse({"error": f"{place}: {problem['msg']}."}, 400)


def create_server(home: Home) -> uvicorn.Server:
    """To serve, call its `run([listen(port)])`."""
    return uvicorn.Server(uvicorn.Config(create_app(home), log_level="warning", ws="none"))
