<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mshi-project">
    <comment>MSHi project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="mshi-desktop"/>
    <glob pattern="*.mshi"/>
  </mime-type>
</mime-info>
