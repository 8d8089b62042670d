"""DICOM, and the codecs that pydicom lacks."""
