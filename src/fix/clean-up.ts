const CLEAN_UP =
  /\b(rm|rmdir|rmtree|rm_rf?|rimraf|unlink|remove|del|p?kill(all)?|terminate|umount|stop|down|destroy|delete|clean\w*|tidy|tear_?down|shutdown)(?![a-z])/i;

/** Whether some code or name, in any language, reads like a clean-up, which must still run after a check has failed. */
export const mentionsCleanUp = (text: string): boolean => CLEAN_UP.test(text);
