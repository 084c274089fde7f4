import type { Tool } from "../entry.ts";

export const plumbingTools: readonly Tool[] = [
  {
    role: "provision",
    commands: [
      "apt, apt-get, apt-cache, apt-key, apt-mark, apt-fast, aptitude, add-apt-repository, apt-add-repository, dpkg",
      "dpkg-reconfigure, debconf-set-selections, mk-build-deps, update-alternatives, update-ca-certificates, locale-gen",
      "yum, dnf, microdnf, tdnf, yum-config-manager, rpm, zypper, apk, pacman, pacman-key, pacboy, emerge, xbps-install, snap",
      "flatpak, brew, port, pkg, pkg_add, pkgin, pkgman, pkgutil, choco, scoop, winget, msiexec, installer, softwareupdate",
      "conda, mamba, micromamba, conda-lock, pixi {install,add,global,info,list,update,lock}, spack, guix install",
      "venv, virtualenv, ensurepip, easy_install, pyenv, pip-compile, pip-sync, piptools, flit install, ipykernel",
      "nvm, fnm, volta, n, asdf, rbenv, rvm, ruby-install, ruby-build, goenv, gvm, jenv, sdk, tfenv, tfswitch, aqua, proto",
      "deno {install,cache,add,upgrade}, husky, lefthook install, patch-package, simple-git-hooks, prebuild-install, is-ci",
      "playwright {install,install-deps}, puppeteer, cypress {install,verify,info,cache}, webdriver-manager, msedgedriver",
      "nuget {restore,install,sources,config,locals,setapikey}, paket, tlmgr, ansible-galaxy, jb {install,update}, direnv allow",
      "sdkmanager, avdmanager, emulator, adb, keytool, security, certutil, mkcert, ssh-add, ssh-agent, ssh-keygen, ssh-keyscan",
      "gpg, gpg2, gpgconf, gpg-connect-agent, sops, age, vault, op, setup-envtest, nltk.downloader, spacy download",
      "jupyter {kernelspec,labextension,lab}, dbt {deps,seed,run,debug}, vagrant {up,destroy,halt,box,plugin}, colima, limactl",
      "kind, minikube, k3d, k3s, microk8s, helm {repo,dependency,dep,plugin,registry,pull}, kustomize edit, krew",
      "{terraform,tofu,terragrunt} {init,get,workspace,providers}, packer init, buf {dep,mod,registry}, molecule {create,destroy}",
      "Xvfb, xvfb, dbus-daemon, pulseaudio, fluxbox, chromedriver, geckodriver, safaridriver, sshd, ufw, iptables, modprobe",
      "update-rc.d, chkconfig, rc-update, dbc install, httrack, debootstrap, pbuilder create, update-binfmts",
      "systemctl, service, launchctl, rc-service, supervisorctl, udevadm, setcap, a2enmod, apachectl, nginx, httpd, caddy",
    ],
  },
  // Generators: what they write may be compared later, and they compare nothing themselves.
  {
    role: "provision",
    commands: [
      "protoc, grpc_tools.protoc, buf generate, flatc, thrift, antlr4, mockgen, mockery, moq, stringer, wire, swag, oapi-codegen",
      "controller-gen, conversion-gen, deepcopy-gen, gqlgen, templ generate, sqlc generate, go-bindata, go-licenses, cbindgen, bindgen",
      "{openapi-generator-cli,openapi-generator} generate, openapi-typescript, datamodel-codegen, graphql-codegen, json2ts, stubgen",
      "prisma {generate,migrate,db}, drizzle-kit, svelte-kit sync, {nuxt,nuxi} prepare, astro sync, {next,react-router} typegen",
      "sphinx-apidoc, sphinx-intl, quartodoc, pandoc, helm-docs, doctoc, pybabel, msgfmt, msgmerge, xgettext, jinja2, j2, jupytext",
      "tailwindcss, postcss, terser, uglifyjs, cleancss, svgo, tsc-alias, lessc, dot, plantuml, mmdc, convert, magick, ffmpeg",
      "ts-json-schema-generator, typescript-json-schema, fumadocs-mdx, contentlayer, orval, kubb, lingui {extract,compile}",
      "auditwheel, delocate-wheel, delvewheel, wheel, jar, jlink, jpackage, nfpm, fpm, makensis, iscc, appimagetool, hdiutil",
      "create-dmg, pkgbuild, productbuild, dpkg-deb, dch, expo prebuild, cap sync, redocly {bundle,build-docs}, mixtool generate",
    ],
  },
  // Servers and their clients.
  {
    role: "provision",
    commands: [
      "psql, pg_ctl, pg_ctlcluster, pg_createcluster, pg_isready, pg_dump, pg_restore, pg_config, initdb, createdb, dropdb",
      "createuser, postgres, mysql, mysqld, mysqladmin, mysqldump, mariadb, mariadb-admin, sqlite3, sqlcmd, sqllocaldb, duckdb",
      "redis-server, redis-cli, valkey-server, memcached, mongod, mongo, mongosh, mongorestore, cqlsh, clickhouse, cockroach",
      "clickhouse-client, influx, etcd, consul, rabbitmqctl, nats-server, minio, localstack, azurite, supabase {start,stop,db,link}",
      "alembic, flyway, liquibase, dbmate, migrate, diesel, sqlx, knex, sequelize, sequelize-cli, typeorm, flask {db,run}",
      "http.server, http-server, serve, uvicorn, gunicorn, hypercorn, pm2, vite {preview,dev}, next {start,dev,telemetry}",
      "wait-on, wait-port, dockerize, ngrok, cloudflared, tailscale, prism mock, steady, wiremock, verdaccio, mkdocs serve",
    ],
  },
  {
    role: "transport",
    output: ["-o", "--output"],
    commands: [
      "scp, sftp, ftp, lftp, rclone, s3cmd, s5cmd, gsutil, azcopy, mc, aria2c, gdown, oras, skopeo, crane, regctl, svn, hg",
      "aws {s3,s3api}, gcloud storage, az storage, huggingface-cli, hf, dvc, kaggle, git-lfs, jfrog, jf, buildkite-agent",
    ],
  },
  {
    role: "publish",
    commands: [
      "aws, az, gcloud, bq, doctl, flyctl, fly, heroku, ibmcloud, oci, eksctl, eb, kubectl, oc, helm, helmfile, argocd, flux",
      "skaffold {run,deploy}, ko, {terraform,tofu,terragrunt} {apply,destroy,import}, packer build, pulumi, cdk, sam, ansible",
      "serverless, sls, sst, vercel, netlify, firebase, wrangler, railway, surge, amplify, kamal, cap, eas, func, cf, supabase",
      "twine {upload,register}, flit publish, maturin {publish,upload}, anaconda, devpi, nuget {push,pack}, mix hex.publish",
      "pod trunk, cabal upload, buf push, vsce publish, ovsx, web-ext sign, snapcraft, butler, cloudsmith, package_cloud, dput",
      "semantic-release, release-please, release-it, changeset {publish,version,tag,pre}, standard-version, np, auto, pkg-pr-new",
      "jreleaser, ghr, github-release, hub, glab, release-cli, cr, promu, craft, sentry-cli, datadog-ci, wingetcreate, komac",
      "gh-pages, ghp-import, mike, mkdocs gh-deploy, docusaurus deploy, quarto publish, circleci orb, tx, crowdin, ct list-changed",
      "cosign, notation, minisign, sigstore, signtool, codesign, osslsigncode, AzureSignTool, rcodesign, debsign, slsa-verifier",
    ],
  },
  {
    role: "report",
    commands: [
      "codecov, codecovcli, codecov-cli, coveralls, goveralls, php-coveralls, cc-test-reporter, codacy-coverage, qlty coverage",
      "reportgenerator, allure, junit2html, junitparser, genbadge, coverage-badge, playwright {merge-reports,show-report}",
      "radon, cloc, scc, tokei, lizard, lhci {upload,collect}, clippy-sarif, sarif-fmt, cargo2junit, trx2junit, gotestfmt",
    ],
  },
  {
    role: "bookkeeping",
    commands: [
      "{terraform,tofu,terragrunt} {output,show,state}, kubectl {get,describe,logs,config,wait,top,cluster-info}",
      "towncrier, scriv, git-cliff, changie, conventional-changelog, auto-changelog, github_changelog_generator, reno",
      "bumpversion, bump2version, bump-my-version, bumpp, tbump, cz, dunamai, setuptools_scm, semver, svu, gitversion, nbgv",
      "rimraf, del-cli, mkdirp, cpy, cpx, ncp, copyfiles, shx, replace-in-file, envinfo, ncu, npm-check-updates, renovate",
      "nvidia-smi, circleci-agent, ssh-import-id, sendmail, mail, slack, asv {machine,publish}, json.tool, flow stop, dmypy stop",
    ],
  },
];
