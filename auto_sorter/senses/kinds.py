"""What kind of thing a file is, by its ending."""

_ENDINGS = {
    "picture": "jpg jpeg jpe jfif png gif webp bmp tif tiff heic heif avif jxl svg ico psd xcf ai"
    " eps hif raw dng cr2 cr3 nef nrw arw orf rw2 rwl raf pef srw mrw x3f 3fr iiq",
    "video": "mp4 m4v mov mkv webm avi wmv flv mpg mpeg mts m2ts 3gp ogv vob",
    "audio": "mp3 m4a m4b aac flac ogg oga opus wav aif aiff wma mid midi amr",
    "document": "pdf doc docx docm dot dotx odt ott rtf txt text md markdown rst adoc org tex"
    " pages xps html htm xhtml mht mhtml",
    "spreadsheet": "xls xlsx xlsm xlsb xltx ods ots csv tsv numbers",
    "presentation": "ppt pptx pptm pps ppsx potx odp otp key",
    "ebook": "epub mobi azw azw3 fb2 djvu cbz cbr",
    "archive": "zip rar 7z tar gz tgz bz2 tbz2 xz txz zst lz lzma cab"
    " tar.gz tar.bz2 tar.xz tar.zst tar.lz",
    "installer": "msi msp msu msix msixbundle appx appxbundle appinstaller dmg pkg mpkg deb rpm apk"
    " xapk ipa snap flatpak flatpakref iso img vhd vhdx crx xpi vsix whl mobileconfig",
    "program": "exe com scr pif cpl msc dll so dylib elf app appimage run bin jar jnlp bat cmd ps1"
    " vbs vbe js jse wsf wsh hta reg lnk url scf application appref-ms sh bash zsh csh ksh"
    " command tool scpt applescript workflow terminal webloc inetloc desktop py pyw pyz ahk",
    "code": "c h cc cpp cxx hpp cs java kt scala go rs swift m mm rb pl php lua r jl hs ml ex erl"
    " clj lisp el dart ts tsx jsx mjs vue css scss sql asm s v sv vhdl f90 pas ipynb cmake gradle"
    " diff patch",
    "data": "json jsonl geojson xml yaml yml toml ini cfg conf log bib ics vcf gpx kml ofx qif srt"
    " vtt sqlite db parquet",
    "font": "ttf otf ttc woff woff2",
    "mail": "eml emlx msg mbox",
    "model": "stl 3mf obj step stp iges dxf dwg f3d blend fbx glb gltf gcode",
    "torrent": "torrent",
}
KINDS = {kind: frozenset(endings.split()) for kind, endings in _ENDINGS.items()}
_KIND_BY_ENDING = {ending: kind for kind, endings in KINDS.items() for ending in endings}


def kind_of(extension: str) -> str | None:
    """The kind for a lower-case ending without its dot. What a double click runs is a program."""
    return _KIND_BY_ENDING.get(extension)


# Folders that macOS shows as one file. They have an ending, and are never taken apart.
_PACKAGES = (
    "app appex bundle framework plugin kext prefpane saver action workflow scptd pkg mpkg xpc"
    " pages numbers key rtfd textbundle scriv band logicx graffle sketch dtbase2 xcodeproj"
    " xcworkspace xcarchive playground swiftpm photoslibrary photolibrary aplibrary musiclibrary"
    " tvlibrary imovielibrary imovieproject theater fcpbundle lrdata lrlibrary cocatalog epub mbox"
    " sparsebundle backupbundle vmwarevm pvm utm abbu icbu opvault agilekeychain download"
)
PACKAGE_ENDINGS = frozenset(_PACKAGES.split())
