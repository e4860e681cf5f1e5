"""The senses that are off until the user turns them on: OCR, meaning, browser history."""
