"""The shell commands that a virtual phone knows."""

from functools import partial

from emulator.virtual.apps import stored_settings
from emulator.virtual.pages import App, permission_key
from emulator.virtual.phone import VirtualPhone
from emulator.virtual.traits import API_LEVELS
from emulator.virtual.views import DISPLAY
from emulator.virtual.wire.sh import Outcome, interpret

_PROPERTIES = {
    "ro.serialno": "VIRTUAL",
    "ro.product.brand": "tapwise",
    "ro.product.model": "Virtual phone",
    "sys.boot_completed": "1",
}


def run(phone: VirtualPhone, line: str) -> str:
    return interpret(line, partial(_execute, phone))


def _execute(phone: VirtualPhone, words: list[str]) -> Outcome:
    phone.record.commands.append(words)
    output = _output(phone, words)
    if output is None:
        return Outcome(errors=f"/system/bin/sh: {words[0]}: inaccessible or not found\n", status=127)
    return Outcome(output and f"{output}\n") if isinstance(output, str) else output


def _output(phone: VirtualPhone, words: list[str]) -> Outcome | str | None:
    system = phone.system
    apps = [app for app in system.apps.values() if app is not system.home]
    match words:
        case ["echo", *_]:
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
        case ["settings", verb, table, key, *value]:
            return _settings(phone, verb, stored_settings.SWITCHES.get((table, key), ""), value)
        case ["cmd", "uimode", "night", *mode] if mode in ([], ["yes"], ["no"]):
            if mode:
                phone.state["Dark theme"] = mode == ["yes"]
            return f"Night mode: {'yes' if phone.state.get('Dark theme') else 'no'}"
        case ["wm", "size"]:
            return f"Physical size: {DISPLAY.width}x{DISPLAY.height}"
        case ["dumpsys", "display"]:
            return f"  mViewports=[DisplayViewport{{type=INTERNAL, valid=true, orientation={system.rotation}}}]"
        case ["dumpsys", "window", *_]:
            focus = f"  mCurrentFocus=Window{{1a2b3c u0 {system.apps[phone.app].activity}}}"
            return f"{focus}\n    isKeyguardShowing={str(system.lock is not None).lower()}"
        case ["dumpsys", "package", package]:
            app = system.apps.get(package)
            return _describe(phone, app) if app else f"Unable to find package: {package}"
        case ["am", "get-current-user"]:
            return "0"
        case ["am" | "pm" as tool, verb, "--user", "0", *rest]:
            return _output(phone, [tool, verb, *rest])
        case ["am", "force-stop", package]:
            if package in system.apps:
                phone.stop(package)
            return ""
        case ["pm", "clear", package]:
            if package not in system.apps:
                return Outcome(errors="Failed\n", status=1)
            phone.clear_data(package)
            return "Success"
        case ["pm", "grant" | "revoke" as verb, package, permission]:
            return _set_permission(phone, package, permission, granted=verb == "grant")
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
        case ["am", "start", "-a", "android.intent.action.VIEW", "-d", address]:
            return _view(phone, address)
        case ["am", "start", *_] if "-n" in words[:-1]:
            return _start(phone, words[words.index("-n") + 1], afresh="--activity-clear-task" in words)
        case ["monkey", "-p", package, *_] if package in system.apps:
            phone.launch(package)
            return "Events injected: 1"
    return None


def _settings(phone: VirtualPhone, verb: str, switch: str, values: list[str]) -> str | None:
    """Only the keys of this phone's switches can be written."""
    match verb, values:
        case "get", []:
            return stored_settings.get(phone.state, switch) if switch in phone.state else "null"
        case "put", [value] if switch in phone.state:
            stored_settings.put(phone.state, switch, value)
            return ""
        case "delete", [] if switch in phone.state:
            stored_settings.delete(phone.state, switch)
            return "Deleted 1 rows"
    return None


def _describe(phone: VirtualPhone, app: App) -> str:
    state, stopped = phone.state, app.package in phone.system.stopped
    granted = {name: str(state[permission_key(app.package, name)]).lower() for name in app.permissions}
    lines = [
        "Packages:",
        f"  Package [{app.package}] (1a2b3c):",
        "    requested permissions:",
        *(f"      {name}" for name in granted),
        f"    User 0: ceDataInode=1 installed=true hidden=false stopped={str(stopped).lower()} enabled=0",
        "      runtime permissions:",
        *(f"        {name}: granted={word}, flags=[ USER_SET ]" for name, word in granted.items()),
    ]
    return "\n".join(lines)


def _set_permission(phone: VirtualPhone, package: str, permission: str, *, granted: bool) -> Outcome:
    if package not in phone.system.apps or permission not in phone.system.apps[package].permissions:
        problem = f"java.lang.SecurityException: Package {package} has not requested permission {permission}\n"
        return Outcome(errors=problem, status=255)
    phone.set_permission(package, permission, granted=granted)
    return Outcome()


def _view(phone: VirtualPhone, address: str) -> Outcome:
    """As on many versions of Android, the status is 0 even when no app opens the address."""
    intent = f"Intent {{ act=android.intent.action.VIEW dat={address} }}\n"
    errors = "" if phone.open_link(address) else f"Error: Activity not started, unable to resolve {intent}"
    return Outcome(f"Starting: {intent}", errors)


def _start(phone: VirtualPhone, activity: str, *, afresh: bool) -> str:
    package = activity.partition("/")[0]
    starting = f"Starting: Intent {{ act=android.intent.action.MAIN cmp={activity} }}"
    if package not in phone.system.apps:
        return f"{starting}\nError type 3\nError: Activity class {{{activity}}} does not exist."
    if afresh:
        phone.system.stop(package)
    if phone.launch(package):
        return f"{starting}\nWarning: Activity not started, its current task has been brought to the front"
    return starting
