# The candidates come from `scanout --complete`, so they follow its table of ops.

function __scanout_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l candidates ($words[1] --complete $words[2..] "$word" 2>/dev/null)
    if test "$candidates[1]" = :files
        set -l prefix (string match -r '^file=' -- "$word")
        set -l path (string replace -r '^file=' '' -- "$word")
        printf '%s\n' "$prefix"(__fish_complete_path "$path")
    else
        string join \n -- $candidates
    end
end

complete -c scanout -f -a '(__scanout_complete)'
