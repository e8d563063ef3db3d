"""Scores and reports over HTTP. It has no authentication: put it behind your own.

pip install fastapi uvicorn
uvicorn --app-dir examples web_service:app
curl localhost:8000/score --json '{"turns": [{"role": "participant", "text": "..."}]}'
"""

from typing import Annotated, Any

from fastapi import Body, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

import heedful

Turns = Annotated[list[dict[str, Any]], Body(embed=True)]

app = FastAPI(title="Heedful")
scorer = heedful.Scorer()  # loaded once; FastAPI's worker threads share it


@app.post("/score")
def score(turns: Turns) -> heedful.Result:
    return scorer.score(turns)


@app.post("/report")
def report(turns: Turns) -> HTMLResponse:
    return HTMLResponse(heedful.report(turns, scorer), headers={"Cache-Control": "no-store"})


@app.exception_handler(heedful.HeedfulError)
def unusable(request: Request, error: heedful.HeedfulError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status_code=422)


@app.exception_handler(RequestValidationError)
def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own reply would repeat the request, and so put a transcript into clients' logs."""
    return JSONResponse({"detail": 'Send {"turns": [{"role": ..., "text": ...}]}.'}, status_code=422)
