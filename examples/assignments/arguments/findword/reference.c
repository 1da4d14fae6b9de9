#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: findword WORD FILE\n");
        return 2;
    }
    FILE *file = fopen(argv[2], "r");
    if (file == NULL) {
        fprintf(stderr, "findword: cannot open %s\n", argv[2]);
        return 1;
    }
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, file) != -1) {
        if (strstr(line, argv[1]) != NULL) {
            fputs(line, stdout);
        }
    }
    free(line);
    fclose(file);
    return 0;
}
