// Reads the referee's JSON. You do not need to change this file.

using System.Collections.Generic;
using System.Globalization;
using System.Text.RegularExpressions;

class Json
{
    // A string's letters, or a number, true, false or null as it is written.
    public string Text;
    public readonly List<Json> Items = new List<Json>();
    readonly Dictionary<string, Json> fields = new Dictionary<string, Json>();

    public Json this[string key] => fields[key];
    public bool IsNull => Text == "null";
    public double Number => double.Parse(Text, CultureInfo.InvariantCulture);
    public List<string> Texts() => Items.ConvertAll(item => item.Text);

    public static Json Parse(string line)
    {
        int at = 0;
        return Read(line, ref at);
    }

    static Json Read(string line, ref int at)
    {
        var value = new Json();
        char first = Next(line, ref at);
        int start = at++;
        if (first == '[')
        {
            while (Next(line, ref at) != ']') value.Items.Add(Read(line, ref at));
            at++;
        }
        else if (first == '{')
        {
            while (Next(line, ref at) != '}')
            {
                string key = Read(line, ref at).Text;
                value.fields[key] = Read(line, ref at);
            }
            at++;
        }
        else if (first == '"')
        {
            while (line[at] != '"') at += line[at] == '\\' ? 2 : 1;
            value.Text = Regex.Unescape(line.Substring(start + 1, at++ - start - 1));
        }
        else
        {
            while (",]} \t".IndexOf(line[at]) < 0) at++;
            value.Text = line.Substring(start, at - start);
        }
        return value;
    }

    // The next character that is no space and no separator.
    static char Next(string line, ref int at)
    {
        while (",: \t".IndexOf(line[at]) >= 0) at++;
        return line[at];
    }
}
