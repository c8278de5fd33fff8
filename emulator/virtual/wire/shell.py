"""The shell commands that a virtual phone knows."""

import shlex

from emulator.virtual.phone import VirtualPhone
from emulator.virtual.traits import API_LEVELS
from emulator.virtual.views import DISPLAY

_STATUS_PROBE = "; echo X4EXIT:$?"
_PROPERTIES = {
    "ro.serialno": "VIRTUAL",
    "ro.product.brand": "tapwise",
    "ro.product.model": "Virtual phone",
    "sys.boot_completed": "1",
}


def run(phone: VirtualPhone, command: str) -> str:
    try:
        words = shlex.split(command.removesuffix(_STATUS_PROBE))
    except ValueError:
        output, status = "/system/bin/sh: syntax error: unterminated quoted string", 2
    else:
        known = _output(phone, words)
        output, status = (
            (f"/system/bin/sh: {words[0]}: inaccessible or not found", 127) if known is None else (known, 0)
        )
    return (output and f"{output}\n") + (f"X4EXIT:{status}\n" if command.endswith(_STATUS_PROBE) else "")


def _output(phone: VirtualPhone, words: list[str]) -> str | None:
    system = phone.system
    apps = [app for app in system.apps.values() if app is not system.home]
    if "&&" in words:
        split = words.index("&&")
        first = _output(phone, words[:split])
        return None if first is None else first + (_output(phone, words[split + 1 :]) or "")
    match words:
        case [] | ["echo", *_]:
            return " ".join(words[1:])
        case ["toybox", "md5sum", path]:
            return f"{phone.files[path][1]}  {path}" if path in phone.files else f"md5sum: {path}: No such file"
        case ["getprop", name]:
            android = phone.traits.android
            version = {"ro.build.version.release": str(android), "ro.build.version.sdk": str(API_LEVELS[android])}
            return (_PROPERTIES | version | phone.properties).get(name, "")
        case ["setprop", name, value]:
            phone.properties[name] = value
            return ""
        case ["logcat", "-c"]:
            phone.record.log.clear()
            return ""
        case ["input", "keyevent", "0"]:
            phone.keep_awake()
            return ""
        case ["settings", "get", "secure", "android_id"]:
            return phone.android_id
        case ["wm", "size"]:
            return f"Physical size: {DISPLAY.width}x{DISPLAY.height}"
        case ["dumpsys", "display"]:
            return "  mViewports=[DisplayViewport{type=INTERNAL, valid=true, orientation=0}]"
        case ["dumpsys", "window", *_]:
            focus = f"  mCurrentFocus=Window{{1a2b3c u0 {system.apps[phone.app].activity}}}"
            return f"{focus}\n    isKeyguardShowing={str(system.lock is not None).lower()}"
        case ["pm", "list", "packages", *_]:
            return "\n".join(f"package:{package}" for package in system.apps)
        case ["cmd", "package", "query-activities", *_]:
            entries = [f"  Activity #{n}:\n    priority=0 match=0x108000\n    {a.activity}" for n, a in enumerate(apps)]
            return "\n".join([f"{len(apps)} activities found:", *entries])
        case ["cmd", "package", "resolve-activity", *_, "android.intent.category.HOME"]:
            return f"priority=0 match=0x108000 isDefault=true\n{system.home.activity}"
        case ["cmd", "package", "resolve-activity", *_, package]:
            app = system.apps.get(package)
            return f"priority=0 match=0x108000\n{app.activity}" if app else "No activity found"
        case ["am", "start", *_] if "-n" in words[:-1]:
            return _start(phone, words[words.index("-n") + 1])
        case ["monkey", "-p", package, *_] if package in system.apps:
            phone.launch(package)
            return "Events injected: 1"
    return None


def _start(phone: VirtualPhone, activity: str) -> str:
    package = activity.partition("/")[0]
    starting = f"Starting: Intent {{ act=android.intent.action.MAIN cmp={activity} }}"
    if package not in phone.system.apps:
        return f"{starting}\nError type 3\nError: Activity class {{{activity}}} does not exist."
    if phone.launch(package):
        return f"{starting}\nWarning: Activity not started, its current task has been brought to the front"
    return starting
