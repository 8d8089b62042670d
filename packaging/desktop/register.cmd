@echo off
rem Have the bundle in this folder open this user's .mshi files. "register.cmd --remove" undoes it.
setlocal
set "classes=HKCU\Software\Classes"
set "program=%~dp0mshi-desktop.exe"
if "%~1"=="--remove" (
  reg delete "%classes%\.mshi" /f
  reg delete "%classes%\MSHiDesktop.Project" /f
  exit /b
)
reg add "%classes%\.mshi" /ve /d MSHiDesktop.Project /f
reg add "%classes%\MSHiDesktop.Project" /ve /d "MSHi project" /f
reg add "%classes%\MSHiDesktop.Project\DefaultIcon" /ve /d "%program%,0" /f
reg add "%classes%\MSHiDesktop.Project\shell\open\command" /ve /d "\"%program%\" \"%%1\"" /f
