/* Parts of Windows 10 that Wine 8 lacks. They go into Wine's own system folder and are never shipped. */

#include <windows.h>

#define EXPORT __declspec(dllexport)

/* bcryptprimitives.dll: random bytes for libraries written in Rust. */
BOOLEAN NTAPI SystemFunction036(void *buffer, ULONG size);
EXPORT BOOL ProcessPrng(BYTE *buffer, SIZE_T size) { return SystemFunction036(buffer, size); }

/* icuuc.dll: Qt links to its text converters. This one offers none; Python does all our decoding. */
#define ABSENT(name) EXPORT void *name(void) { return NULL; }
ABSENT(UCNV_FROM_U_CALLBACK_SUBSTITUTE) ABSENT(UCNV_TO_U_CALLBACK_SUBSTITUTE)
ABSENT(ucnv_cbFromUWriteUChars) ABSENT(ucnv_cbToUWriteUChars) ABSENT(ucnv_close) ABSENT(ucnv_countAvailable)
ABSENT(ucnv_fromUCountPending) ABSENT(ucnv_fromUnicode) ABSENT(ucnv_getAvailableName)
ABSENT(ucnv_getFromUCallBack) ABSENT(ucnv_getMaxCharSize) ABSENT(ucnv_getName) ABSENT(ucnv_getStandardName)
ABSENT(ucnv_getToUCallBack) ABSENT(ucnv_open) ABSENT(ucnv_reset) ABSENT(ucnv_setFromUCallBack)
ABSENT(ucnv_setToUCallBack) ABSENT(ucnv_toUCountPending) ABSENT(ucnv_toUnicode)

/* mscms.dll: Qt asks for the screen's color profile, and does without one. */
ABSENT(CloseColorProfile) ABSENT(GetColorProfileFromHandle) ABSENT(OpenColorProfileW) ABSENT(WcsCreateIccProfile)

/* windows.ui.dll: the class UISettings, which Qt asks for the accent color. Each of its two objects answers
   for any interface, and has the one method that Qt calls after the six of IInspectable. */
typedef struct { BYTE alpha, red, green, blue; } Color;
enum { BACKGROUND, FOREGROUND };

static HRESULT as_any_interface(void *self, REFIID id, void **result) { *result = self; return S_OK; }
static ULONG count_reference(void *self) { return 1; }
static HRESULT refuse(void) { return E_NOTIMPL; }
#define INSPECTABLE as_any_interface, count_reference, count_reference, refuse, refuse, refuse

static HRESULT get_color(void *self, int kind, Color *color) {
    const Color white = {255, 255, 255, 255}, black = {255, 0, 0, 0}, accent = {255, 0, 120, 215};
    *color = kind == BACKGROUND ? white : kind == FOREGROUND ? black : accent;
    return S_OK;
}
static void *settings_methods[] = {INSPECTABLE, get_color}, *settings = settings_methods;

static HRESULT activate(void *self, void **instance) { *instance = &settings; return S_OK; }
static void *factory_methods[] = {INSPECTABLE, activate}, *factory = factory_methods;

EXPORT HRESULT DllGetActivationFactory(void *name, void **result) { *result = &factory; return S_OK; }
