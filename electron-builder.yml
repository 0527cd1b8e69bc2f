appId: app.paneldesk.Paneldesk
productName: Paneldesk
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: build
extraMetadata:
  main: dist/main.js
  productName: Paneldesk
  desktopName: app.paneldesk.Paneldesk.desktop
publish: null

# Every native module ships as an N-API binary, which Electron loads as it is.
npmRebuild: false
files:
  - dist/**
  - '!dist/types/**'
  - build/*.png
  - '!**/node_modules/better-sqlite3/{deps,src}/**'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}).node'
  # On Linux, native sharp clashes with the GLib that Electron loads. Without it, sharp uses its WebAssembly build.
  - '!**/node_modules/@img/sharp-{,libvips-}linux*/**'
asarUnpack:
  - '**/*.node'
  - '**/node_modules/@img/**'
  - '**/node_modules/@emnapi/**'

electronFuses:
  # The bridge and the background server are this binary run as Node, so that users need no Node of their own.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the signature, and Apple silicon runs nothing unsigned.
  resetAdHocDarwinSignature: true

win:
  target: nsis
nsis:
  oneClick: true
  perMachine: false

mac:
  target: dmg
  category: public.app-category.productivity

linux:
  # No AppImage: its path changes at each launch, so no client could be pointed at it,
  # and it turns Chromium's sandbox off where user namespaces are restricted.
  target: [deb, rpm]
  executableName: paneldesk-desktop
  category: Office
  maintainer: Paneldesk
  syncDesktopName: true
