"""The workflow's Recognise state: OCR of one page, which the Read state stored and will come back for."""

from clausegate.adapters.ocr import recognise_png
from clausegate.app.storage.finding import find_upload
from clausegate.app.storage.scans import StoredScans
from clausegate.app.telemetry import count
from clausegate.app.wiring import Services
from clausegate.core.jobs import Job


def recognise_scans(services: Services, job: Job) -> None:
    if not (found := find_upload(services, job, "processing")):
        return  # The Read state comes next, and ends the job.
    scans = StoredScans(services.derived, *found)
    for number in job.scans or ():
        if png := scans.picture(number):
            scans.save(number, recognise_png(png))
            count("PagesRecognised")
