<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-reviewapp-project">
    <comment>reviewapp project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="reviewapp"/>
    <glob pattern="*.review"/>
  </mime-type>
</mime-info>
