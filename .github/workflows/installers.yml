name: Installers

# Builds each installer and launches the real app from it. A caller that passes no secrets gets unsigned ones.
on:
  workflow_call:

permissions:
  contents: read

jobs:
  installers:
    strategy:
      fail-fast: false
      matrix:
        # Each installer is built on its own system and processor, since npm installs only that one's native modules.
        os: [ubuntu-24.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci --ignore-scripts
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Install the Linux packaging tools
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y rpm xvfb
      - run: node scripts/build.ts

      - name: Build the installers
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ secrets.MAC_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
          AZURE_SIGNING_ENDPOINT: ${{ secrets.AZURE_SIGNING_ENDPOINT }}
          AZURE_SIGNING_ACCOUNT: ${{ secrets.AZURE_SIGNING_ACCOUNT }}
          AZURE_SIGNING_PROFILE: ${{ secrets.AZURE_SIGNING_PROFILE }}
          AZURE_SIGNING_PUBLISHER: ${{ secrets.AZURE_SIGNING_PUBLISHER }}
        run: |
          # A secret that is not set arrives as empty text, which would be read as a certificate's path.
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          settings=("-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY")
          if [ "$RUNNER_OS" = Windows ] && [ -n "$AZURE_SIGNING_ENDPOINT" ]; then
            settings+=(
              "-c.win.azureSignOptions.endpoint=$AZURE_SIGNING_ENDPOINT"
              "-c.win.azureSignOptions.codeSigningAccountName=$AZURE_SIGNING_ACCOUNT"
              "-c.win.azureSignOptions.certificateProfileName=$AZURE_SIGNING_PROFILE"
              "-c.win.azureSignOptions.publisherName=$AZURE_SIGNING_PUBLISHER"
            )
          fi
          npx electron-builder --publish never "${settings[@]}"

      - name: Launch the installed app
        if: runner.os == 'Linux'
        env:
          PANELDESK_APP: /opt/Paneldesk/paneldesk-desktop
        run: |
          sudo apt-get install -y ./release/*.deb
          xvfb-run --auto-servernum npx vitest run test/desktop/launch.test.ts
      - name: Launch the packaged app
        if: runner.os != 'Linux'
        run: |
          shopt -s nullglob
          apps=(release/win*-unpacked/Paneldesk.exe release/mac*/Paneldesk.app/Contents/MacOS/Paneldesk)
          PANELDESK_APP="${apps[0]:?no app was built}" npx vitest run test/desktop/launch.test.ts

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: |
            release/*.exe
            release/*.dmg
            release/*.deb
            release/*.rpm
          if-no-files-found: error
          retention-days: 7
