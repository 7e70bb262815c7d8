; The installer, for one user and without an administrator. build.py defines the names in capitals that are not defined here.

Target amd64-unicode
SetCompressor ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PROGRAM "Cluster Workbench.exe"
!define UNINSTALLER "Uninstall Cluster Workbench.exe"
!define INSTALLED_FILES "runtime\installed-files.txt"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ClusterWorkbench"
!define FILE_TYPE "ClusterWorkbench.Project"
!define OLDEST_BUILD 17763 ; Windows 10 version 1809, the oldest that Qt supports.

Name "$(Product)"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Cluster Workbench"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "Cluster Workbench ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_DIRECTORYPAGE_TEXT_TOP "$(Introduction)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireWritableFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE_PICTURE}"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION StartProgram
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows' own language chooses between them.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text name english chinese
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Product "Cluster Workbench" "聚类工作台"
!insertmacro Text Shortcut "Cluster Workbench" "聚类工作台 Cluster Workbench"
!insertmacro Text Prompt "Cluster Workbench command line" "聚类工作台命令行 cluster-gui"
!insertmacro Text Project "Cluster Workbench project" "聚类工作台项目"
!insertmacro Text Introduction \
    "Cluster Workbench will be installed for you alone. It needs no administrator, Python or network.$\n$\nAn earlier version is replaced. Your files and settings stay." \
    "聚类工作台只为当前用户安装，不需要管理员权限、Python 或网络。$\n$\n如果装过旧版本，将替换它；你的文件和设置都会保留。"
!insertmacro Text Finished \
    "Cluster Workbench is in the Start menu, and a double click opens its .cgproj projects.$\n$\nIn the program, F1 opens the manual." \
    "可以从“开始”菜单打开聚类工作台，也可以双击 .cgproj 项目文件。$\n$\n在程序中按 F1 可查看手册。"
!insertmacro Text WorkStays \
    "Cluster Workbench will be removed. Your projects, exported files and settings stay." \
    "即将卸载聚类工作台。你的项目、导出的文件和设置都会保留。"
!insertmacro Text StillOpen \
    "Cluster Workbench is open. Save your work and close it, then click Retry." \
    "聚类工作台正在运行。请先保存并关闭它，再单击“重试”。"
!insertmacro Text NotWritable \
    "You cannot write to this folder. Choose one of your own." \
    "没有写入此文件夹的权限，请另选一个自己的文件夹。"
!insertmacro Text TooDeep \
    "This folder's path is too long for Windows. Choose a shorter one." \
    "此文件夹的路径太长，请另选一个较短的路径。"
!insertmacro Text OldWindows \
    "Cluster Workbench needs Windows 10 version 1809 or later." \
    "聚类工作台需要 Windows 10 1809 或更高版本。"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Cluster Workbench"
VIAddVersionKey /LANG=0 FileDescription "Cluster Workbench Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT license"

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "${program}"
        SetFileAttributes "${program}" NORMAL
        ClearErrors
        FileOpen $0 "${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Removes what an installation listed and nothing else, so a file that the user saved among them stays.
!macro RemoveFiles folder
    !insertmacro WaitUntilClosed "${folder}\${PROGRAM}"
    !insertmacro WaitUntilClosed "${folder}\cluster-gui.exe"
    !insertmacro WaitUntilClosed "${folder}\runtime\python.exe"
    SetDetailsPrint textonly
    ClearErrors
    FileOpen $0 "${folder}\${INSTALLED_FILES}" r
    ${IfNot} ${Errors}
        ${Do}
            FileReadUTF16LE $0 $1
            StrCpy $1 $1 -1 ; Without the line's end.
            ${IfThen} $1 == "" ${|} ${Break} ${|}
            Delete "${folder}\$1"
            RMDir "${folder}\$1" ; Only if it is empty.
        ${Loop}
        FileClose $0
        Delete "${folder}\${INSTALLED_FILES}"
        Delete "${folder}\${UNINSTALLER}"
        RMDir "${folder}\runtime"
        RMDir "${folder}"
    ${EndIf}
!macroend

; By the names that they were given, since Windows' language may have changed since.
!macro RemoveShortcuts
    ReadRegStr $0 HKCU "${ENTRY}" ProgramShortcut
    ${IfThen} $0 != "" ${|} Delete $0 ${|}
    ReadRegStr $0 HKCU "${ENTRY}" PromptShortcut
    ${IfThen} $0 != "" ${|} Delete $0 ${|}
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} ${OLDEST_BUILD}
        MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function RequireWritableFolder
    StrLen $0 $INSTDIR
    ${If} $0 > ${LONGEST_FOLDER}
        MessageBox MB_ICONEXCLAMATION "$(TooDeep)" /SD IDOK
        Abort
    ${EndIf}
    CreateDirectory $INSTDIR
    ClearErrors
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        MessageBox MB_ICONEXCLAMATION "$(NotWritable)" /SD IDOK
        Abort
    ${EndIf}
    Delete $0
FunctionEnd

Function StartProgram
    Exec '"$INSTDIR\${PROGRAM}"'
FunctionEnd

Section Install
    ${IfThen} ${Silent} ${|} Call RequireWritableFolder ${|}
    ReadRegStr $2 HKCU "${ENTRY}" InstallLocation
    ${If} $2 != ""
        !insertmacro RemoveFiles $2
    ${EndIf}
    !insertmacro RemoveFiles $INSTDIR
    !insertmacro RemoveShortcuts

    ; The list and the uninstaller come first, so that an interrupted installation can be removed too.
    SetOutPath "$INSTDIR\runtime"
    File "${LISTING}"
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    WriteRegStr HKCU "${ENTRY}" DisplayName "$(Shortcut)"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\${PROGRAM}"
    WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

    SetOutPath $INSTDIR
    File /r "${BUNDLE}/*"

    SetOutPath $DOCUMENTS ; Where the shortcuts start.
    CreateShortcut "$SMPROGRAMS\$(Shortcut).lnk" "$INSTDIR\${PROGRAM}"
    CreateShortcut "$SMPROGRAMS\$(Prompt).lnk" "$SYSDIR\cmd.exe" \
        '/k set "PATH=$INSTDIR;%PATH%" & cluster-gui --help' "$INSTDIR\cluster-gui.exe"
    WriteRegStr HKCU "${ENTRY}" ProgramShortcut "$SMPROGRAMS\$(Shortcut).lnk"
    WriteRegStr HKCU "${ENTRY}" PromptShortcut "$SMPROGRAMS\$(Prompt).lnk"

    WriteRegStr HKCU "Software\Classes\.cgproj" "" "${FILE_TYPE}"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "$(Project)"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\${PROGRAM},0"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\${PROGRAM}" "%1"'
    !insertmacro AnnounceFileTypes
SectionEnd

Section Uninstall
    !insertmacro RemoveFiles $INSTDIR
    !insertmacro RemoveShortcuts
    ReadRegStr $0 HKCU "Software\Classes\.cgproj" ""
    ${IfThen} $0 == "${FILE_TYPE}" ${|} DeleteRegKey HKCU "Software\Classes\.cgproj" ${|}
    DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro AnnounceFileTypes
SectionEnd
