"""The progress of background work, and the redrawing of the page as it finishes."""

import streamlit as st

from predcheck.analysis.jobs import Jobs


@st.fragment(run_every=0.4)
def _watch(jobs: Jobs) -> None:
    running = [job for job in jobs.waiting if not job.is_cancelled]
    if not running or any(job.future.done() for job in running):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(1.0, sum(job.progress for job in running) / len(running)), text=f"{running[0].label}…")
        st.button("Stop", on_click=jobs.cancel, key="stop-jobs")


def show(jobs: Jobs) -> None:
    """Call once the page is drawn. It floats over a corner, so that nothing moves when it comes and goes."""
    jobs.drop_unasked()
    if not jobs.waiting:
        return
    with st.container(key="progress"):
        if all(job.is_cancelled for job in jobs.waiting):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text("Stopped: some results are missing.", width="stretch")
                st.button("Resume", on_click=jobs.restart)
        else:
            _watch(jobs)
