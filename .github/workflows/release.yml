name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag, the version and the changelog agree
        run: |
          version=$(node --print 'require("./package.json").version')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json has version $version."
            exit 1
          fi
          if ! grep -Eq "^## \[?${version//./\\.}(\]| |$)" CHANGELOG.md; then
            echo "::error::CHANGELOG.md has no heading for $version."
            exit 1
          fi
      - run: npm ci
      - name: Pack
        run: |
          # npm accepts provenance only from the repository that the package names.
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
          mv pi-statecraft-*.tgz "$RUNNER_TEMP/pi-statecraft.tgz"
      - name: Test the tarball
        env:
          STATECRAFT_TARBALL: ${{ runner.temp }}/pi-statecraft.tgz
        run: |
          npx publint --strict "$STATECRAFT_TARBALL"
          npm run test:system -- test/system/install.test.ts
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: ${{ runner.temp }}/pi-statecraft.tgz
          if-no-files-found: error

  # Only this job may publish, and it runs none of our code or dependencies.
  publish:
    needs: [ci, pack]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: npm
    permissions:
      id-token: write
    steps:
      # Trusted publishing needs npm 11.5.1 or newer, which Node 24 brings.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          check-latest: true
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: npm publish ./pi-statecraft.tgz --provenance --access public --tag "$TAG"
        env:
          TAG: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}

  # What a user gets must be the file that was tested.
  verify:
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: |
          release="pi-statecraft@${GITHUB_REF_NAME#v}"
          mkdir consumer && cd consumer
          # A new version takes a while to reach every cache.
          until npm pack --prefer-online "$release"; do sleep 15; done
          cmp pi-statecraft-*.tgz ../pi-statecraft.tgz
          test -n "$(npm view "$release" dist.attestations.url)"
          npm install --prefix . --ignore-scripts "$release"
          npm audit signatures
