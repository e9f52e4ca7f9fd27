<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tightrope-project">
    <comment>Tightrope project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="tightrope"/>
    <glob pattern="*.tightrope"/>
  </mime-type>
</mime-info>
