/* Both programs of the bundle: "Cluster Workbench.exe", built without a console, and cluster-gui.exe.
   Each runs `python -I -m cluster_gui` in its own process, so that the taskbar shows our name and icon, and
   the settings of another Python, such as Anaconda's PYTHONPATH, have no effect. */

#include <Python.h>
#include <windows.h>

#define LONGEST_PATH 32768
/* Python's library is not beside the program, so it is loaded by hand. */
#define PYTHON(function) ((__typeof__(&function))GetProcAddress(library, #function))

static wchar_t runtime[LONGEST_PATH], file[LONGEST_PATH];

static const wchar_t *in_runtime(const wchar_t *name) {
    _snwprintf(file, LONGEST_PATH - 1, L"%ls\\%ls", runtime, name);
    return file;
}

static int fail(void) {
    const wchar_t *text =
        L"Cluster Workbench cannot load its “runtime” folder. "
        L"If it came as a zip, extract the whole zip first. Otherwise install it again.\n\n"
        L"聚类工作台无法加载 runtime 文件夹。如果下载的是压缩包，请先全部解压；否则请重新安装。\n";
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD written;
    char bytes[1024];
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL) - 1;
    if (!WriteConsoleW(errors, text, wcslen(text), &written, NULL) && !WriteFile(errors, bytes, size, &written, NULL))
        MessageBoxW(NULL, text, L"Cluster Workbench", MB_ICONERROR);
    return 1;
}

int wmain(int count, wchar_t **arguments) {
    GetModuleFileNameW(NULL, runtime, LONGEST_PATH - MAX_PATH);
    wcscpy(wcsrchr(runtime, L'\\'), L"\\runtime");
    AddDllDirectory(runtime); /* Extension modules find Microsoft's C++ library and the like there. */
    HMODULE library = LoadLibraryExW(in_runtime(PYTHON_LIBRARY), NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) return fail();

    PyConfig config;
    PYTHON(PyConfig_InitPythonConfig)(&config);
    config.isolated = 1;
    config.parse_argv = 0;
    config.write_bytecode = 0;
    PYTHON(PyConfig_SetString)(&config, &config.home, runtime);
    PYTHON(PyConfig_SetString)(&config, &config.executable, in_runtime(L"python.exe"));
    PYTHON(PyConfig_SetString)(&config, &config.run_module, L"cluster_gui");
    PYTHON(PyConfig_SetArgv)(&config, count, arguments);
    if (PYTHON(PyStatus_Exception)(PYTHON(Py_InitializeFromConfig)(&config))) return fail();
    return PYTHON(Py_RunMain)();
}
