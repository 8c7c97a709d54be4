@echo off
rem Adds this folder's reviewapp to your Start menu, and has it open .review files. --remove undoes that.
setlocal
set "PROGRAM=%~dp0reviewapp-window.exe"
set "SHORTCUT=%APPDATA%\Microsoft\Windows\Start Menu\Programs\reviewapp.lnk"
set "CLASSES=HKCU\Software\Classes"

if "%~1"=="--remove" (
    reg delete "%CLASSES%\.review" /f
    reg delete "%CLASSES%\reviewapp.project" /f
    del "%SHORTCUT%"
    exit /b
)
reg add "%CLASSES%\.review" /ve /d "reviewapp.project" /f
reg add "%CLASSES%\reviewapp.project" /ve /d "reviewapp project" /f
reg add "%CLASSES%\reviewapp.project\DefaultIcon" /ve /d "%PROGRAM%,0" /f
reg add "%CLASSES%\reviewapp.project\shell\open\command" /ve /d "\"%PROGRAM%\" \"%%1\"" /f
powershell -NoProfile -Command "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:SHORTCUT); $link.TargetPath = $env:PROGRAM; $link.Save()"
