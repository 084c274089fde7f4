// The files by which CI systems show themselves. A system's reader is loaded only where its file is.
export const GITLAB_FILE = ".gitlab-ci.yml";
export const CIRCLECI_FOLDER = ".circleci";
export const CIRCLECI_FILE = `${CIRCLECI_FOLDER}/config.yml`;
