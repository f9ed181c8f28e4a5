; Installs for one user, with no administrator. /S is silent, and /D=FOLDER chooses the place.
; installer.py writes facts.nsh: the names, the version and the list of files.

!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else ; NSIS for Windows makes only 32-bit installers, which install this just as well
  Unicode true
!endif
; The window is wide enough to see that the two programs, and the two OpenBLAS, repeat each other.
SetCompressor /SOLID lzma
SetCompressorDictSize 96

!include facts.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\${WINDOW}.exe"
!define UNINSTALLER "Uninstall.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\${WINDOW}"
!define CLASSES "Software\Classes"
!define DOCUMENT "${WINDOW}.Experiment"
!define IS_OPEN 5 ; exit codes; NSIS itself uses 1 and 2
!define CANNOT_WRITE 6

Name "${NAME}"
OutFile setup.exe
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Korean

LangString CloseIt ${LANG_ENGLISH} "${NAME} is open. Close it, then press Retry."
LangString CloseIt ${LANG_KOREAN} "${NAME}이 열려 있습니다. 창을 닫은 뒤 다시 시도를 누르세요."
LangString NoWriting ${LANG_ENGLISH} "You may not write to $INSTDIR. Choose a folder of your own."
LangString NoWriting ${LANG_KOREAN} "이 폴더에는 쓸 수 없습니다. 내 폴더를 고르세요: $INSTDIR"
LangString WorkStays ${LANG_ENGLISH} "This removes ${NAME}. Saved work and lesson progress stay."
LangString WorkStays ${LANG_KOREAN} "${NAME}을 제거합니다. 저장한 작업과 수업 진도는 그대로 남습니다."
LangString Experiment ${LANG_ENGLISH} "${NAME} experiment"
LangString Experiment ${LANG_KOREAN} "${NAME} 실험"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "${NAME} Setup"
VIAddVersionKey /LANG=0 LegalCopyright "${COPYRIGHT}"

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(CloseIt)" /SD IDCANCEL IDRETRY`
      SetErrorLevel ${IS_OPEN}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro WaitUntilBothAreClosed folder
  !insertmacro WaitUntilClosed "${folder}\${WINDOW}.exe"
  !insertmacro WaitUntilClosed "${folder}\regression-lab.exe"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ; Before the old version is touched.
  CreateDirectory "$INSTDIR"
  ClearErrors
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    MessageBox MB_OK|MB_ICONSTOP "$(NoWriting)" /SD IDOK
    SetErrorLevel ${CANNOT_WRITE}
    Quit
  ${EndIf}
  Delete $0
  !insertmacro WaitUntilBothAreClosed "$INSTDIR"

  ; The old version removes its own files, so that no stale library is left among the new.
  ReadRegStr $1 HKCU "${LISTING}" InstallLocation
  ${If} $1 == ""
    StrCpy $1 "$INSTDIR"
  ${EndIf}
  ${If} ${FileExists} "$1\${UNINSTALLER}"
  ${AndIf} ${FileExists} "$1\${WINDOW}.exe"
    !insertmacro WaitUntilBothAreClosed "$1"
    ExecWait '"$1\${UNINSTALLER}" /S /UPGRADE _?=$1'
    Delete "$1\${UNINSTALLER}"
    RMDir "$1"
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${WINDOW}\*"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\${SUFFIX}" "" "${DOCUMENT}"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}" "" "$(Experiment)"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilBothAreClosed "$INSTDIR"
  !insertmacro RemoveOwnFiles

  ; An upgrade keeps the shortcut, and so the learner's pin to Start.
  ClearErrors
  ${GetOptions} $CMDLINE /UPGRADE $0
  ${If} ${Errors}
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir "$INSTDIR" ; only if nothing has been saved there
    Delete "$SMPROGRAMS\${NAME}.lnk"
    ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
    ${If} $0 == "${DOCUMENT}"
      DeleteRegKey HKCU "${CLASSES}\${SUFFIX}"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${DOCUMENT}"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
  ${EndIf}
SectionEnd
