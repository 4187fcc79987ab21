"""The script that Streamlit runs. It lies apart from pages/, whose presence beside it would break deep links."""

from predcheck.dashboard import navigation

navigation.run()
