"""Watching folders, life in the background, start at login and notifications."""
