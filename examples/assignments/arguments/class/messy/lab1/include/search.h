int search(const char *word, const char *path);
