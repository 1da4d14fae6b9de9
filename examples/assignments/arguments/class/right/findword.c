#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_matches(FILE *file, const char *word) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        if (strstr(line, word)) {
            printf("%s", line);
        }
    }
    free(line);
}

int main(int argc, char *argv[]) {
    if (argc != 3) {
        fputs("usage: findword WORD FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[2], "r");
    if (!file) {
        fprintf(stderr, "findword: cannot open %s\n", argv[2]);
        return 1;
    }
    print_matches(file, argv[1]);
    return fclose(file);
}
